# Half run by commit 738b77e, against a test server. Its replies come from no model.
rounds: 1
questions: { seed: 5, count: 2, words: 5, numbers: 5 }
providers:
  test: { baseUrl: "http://127.0.0.1:18099/v1", body: { auth: hush } }
crowds:
  A:
    minds: [{ provider: test, model: one, count: 2 }]
  whole: { startFrom: A, peersSee: reply, memory: chat, order: reversed }
