import { padPair, surveyExport } from '../../src/compare/export/survey';

/** Takes the place of `survey-pool`, whose thread runs the built script, so that a test of the rules needs no build. */
export const surveyInThread = async (exported, captured, facts, options) =>
  surveyExport(padPair(exported, captured, facts), facts, options);
