instruction: Perché è così? Rispondi bene.
rounds: 1
questions: { count: 2, words: 5, numbers: 5 }
providers: { test: { baseUrl: "http://127.0.0.1:18099/v1" } }
crowds:
  A: { minds: [{ provider: test, model: one, count: 2 }] }
