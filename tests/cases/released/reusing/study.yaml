# Half run by commit 738b77e, against a test server. Its replies come from no model.
rounds: 1
questions: { seed: 5, count: 2, words: 5, numbers: 5 }
providers:
  test: { baseUrl: "http://127.0.0.1:18099/v1" }
crowds:
  A:
    minds: [{ provider: test, model: one, count: 2 }]
reuse: ../gone
predictions:
  P1: { says: Talk helps., of: { crowd: A, measure: accuracy }, minus: { crowd: A, measure: accuracy, round: 0 }, holds: { above: 0 } }
