# Half run by commit 7924932, against a test server. Its replies come from no model.
rounds: 1
questions: { seed: 5, count: 2, words: 5, numbers: 5 }
providers:
  test: { baseUrl: "http://127.0.0.1:18099/v1" }
crowds:
  A:
    minds: [{ provider: test, model: 3.10, count: 2 }]
