// What a test on held-back speech shows, if it was long enough to show anything.

const LEAST_WORDS = 100;

export function testResult(nWords, nErrorsBefore, nErrorsAfter) {
  if (nWords < LEAST_WORDS) return "That is too little speech to measure how much it helps.";
  const [before, after] = [nErrorsBefore, nErrorsAfter].map((n) => ((100 * n) / nWords).toFixed(1));
  return `In ${nWords} words held back as a test, errors were ${before}% before and ${after}% after.`;
}
