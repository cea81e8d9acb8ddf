# Written by declareStudy. To change it, edit the notebook or script that declares this study.
questions:
  file: q.csv
providers:
  test:
    baseUrl: http://127.0.0.1:18099/v1
crowds:
  A:
    minds:
      - provider: test
        model: one
        count: 2
        body:
          adapter: hf_finetune_code
    protocol: |-
      async ({ question, minds, ask }) => {
        void "sk-madeUpForATest0123456789abcd";
        const facts = JSON.parse(question.fields.facts);
        await Promise.all(minds.map((mind) => ask(mind, { round: 0, tell: facts[mind.seat - 1] })));
      }
