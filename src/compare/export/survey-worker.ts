import { Tinypool } from 'tinypool';
import { memoryOf, withBuffer } from '../../image/pixels';
import { surveyExport, type padPair, type Survey, type SurveyFacts, type SurveyOptions } from './survey';

export type SurveyTask = [pair: ReturnType<typeof padPair>, facts: SurveyFacts, options: SurveyOptions];

export interface SurveyReply {
  survey: Survey;
  /** This thread's copies of the capture's shapes, which the survey refers to. */
  shapes: SurveyFacts['shapes'];
}

export default ([pair, facts, options]: SurveyTask): unknown => {
  const survey = surveyExport(
    { ...pair, built: withBuffer(pair.built), design: withBuffer(pair.design) },
    facts,
    options,
  );
  const reply: SurveyReply = { survey, shapes: facts.shapes };
  return Tinypool.move({
    [Tinypool.transferableSymbol]: memoryOf([survey.built, survey.design, survey.aligned, survey.marks]),
    [Tinypool.valueSymbol]: reply,
  } as unknown as Parameters<typeof Tinypool.move>[0]);
};
