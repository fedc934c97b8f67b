import type { Verdict } from '../model/verdict';

/** The data is in the page, because a page opened from disk may not fetch. */
export function htmlReport(verdict: Verdict): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Design Gate: ${verdict.overall}</title>
</head>
<body>
<div id="root"></div>
<script id="verdict" type="application/json">${JSON.stringify(verdict).replaceAll('<', '\\u003c')}</script>
<script src="report.js"></script>
</body>
</html>
`;
}
