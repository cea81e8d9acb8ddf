# The paired predictions of predictions.md, as data. They were not in the plan, so they are scored as not frozen.
predictions:
  W1:
    says: Hearing the crowd makes more consensus than hearing oneself.
    of: { crowd: A, measure: unanimity }
    minus: { crowd: alone, measure: unanimity }
    holds: { above: 0 }
  W2:
    says: Hearing the crowd makes more consensus than a second try.
    of: { crowd: A, measure: unanimity }
    minus: { crowd: afresh, measure: unanimity }
    holds: { above: 0 }
  W3:
    says: Talk does not beat hearing oneself.
    of: { crowd: A, measure: accuracy }
    minus: { crowd: alone, measure: accuracy }
    holds: { below: 0.05 }
    fails: { above: 0 }
  W4:
    says: Talk does not beat a second try.
    of: { crowd: A, measure: accuracy }
    minus: { crowd: afresh, measure: accuracy }
    holds: { below: 0.05 }
    fails: { above: 0 }
  W5:
    says: Talk does not beat a vote over as many independent calls.
    of: { crowd: A, measure: accuracy }
    minus: { crowd: afresh, measure: pooledVote }
    holds: { below: 0.05 }
    fails: { above: 0 }
  W6:
    says: The mixed crowd does not beat its best member.
    of: { crowd: B, measure: accuracy }
    minus: { crowd: B, measure: single, model: SmolLM3-3B, round: 0 }
    holds: { below: 0.05 }
    fails: { above: 0 }
