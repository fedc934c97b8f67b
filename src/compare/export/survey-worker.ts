import { withBuffer, type Pixels } from '../../image/pixels';
import { surveyExport, type Survey, type SurveyFacts, type SurveyOptions } from './survey';

export type SurveyTask = [exported: Pixels, captured: Pixels, facts: SurveyFacts, options: SurveyOptions];

export interface SurveyReply {
  survey: Survey;
  /** This thread's copies of the capture's shapes, which the survey refers to. */
  shapes: SurveyFacts['shapes'];
}

export default ([exported, captured, facts, options]: SurveyTask): SurveyReply => ({
  survey: surveyExport(withBuffer(exported), withBuffer(captured), facts, options),
  shapes: facts.shapes,
});
