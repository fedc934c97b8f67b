import React from 'react';
import { createRoot } from 'react-dom/client';
import type { Verdict } from '../../src/model/verdict';
import { Report } from './Report';
import reviewCss from '../review/review.css?inline';
import viewerCss from '../viewer/viewer.css?inline';
import reportCss from './report.css?inline';

const verdict = JSON.parse(document.getElementById('verdict')?.textContent ?? '') as Verdict;

createRoot(document.getElementById('root') ?? document.body).render(
  <>
    <style>{viewerCss + reviewCss + reportCss}</style>
    <Report verdict={verdict} />
  </>,
);
