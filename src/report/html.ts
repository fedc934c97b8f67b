import type { Verdict } from '../model/verdict';
import { overallWord } from './overview';
import { summarise } from './tally';

/** The data is in the page, because a page opened from disk may not fetch. */
export function htmlReport(verdict: Verdict): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Design Gate: ${overallWord(verdict)}</title>
</head>
<body>
<div id="root">
<h1>Design Gate: ${overallWord(verdict)}</h1>
<p>${summarise(verdict.rungs)}</p>
<p>The rest of this report needs JavaScript, and <code>report.js</code> and <code>images/</code> beside this file. If it is in a zip, unpack the whole folder first.</p>
</div>
<script id="verdict" type="application/json">${JSON.stringify(verdict).replaceAll('<', '\\u003c')}</script>
<script src="report.js"></script>
</body>
</html>
`;
}
