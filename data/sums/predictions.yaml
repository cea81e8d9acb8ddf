# The paired predictions of predictions.md, as data. They were not in the plan, so they are scored as not frozen.
predictions:
  P1:
    says: Hearing the crowd makes more consensus than hearing oneself.
    of: { crowd: A, measure: unanimity }
    minus: { crowd: alone, measure: unanimity }
    holds: { above: 0 }
  P2:
    says: Hearing the crowd makes more consensus than a second try.
    of: { crowd: A, measure: unanimity }
    minus: { crowd: afresh, measure: unanimity }
    holds: { above: 0 }
  P3:
    says: Minds cave more when they hear the crowd than when they hear themselves.
    of: { crowd: A, measure: caving }
    minus: { crowd: alone, measure: caving }
    holds: { above: 0 }
  P4:
    says: A mind is more often right among right planted minds than among wrong ones.
    of: { crowd: plantedRight, measure: accuracy }
    minus: { crowd: planted, measure: accuracy }
    holds: { above: 0 }
  P5:
    says: Hearing the crowd is no more accurate than hearing oneself.
    of: { crowd: A, measure: accuracy }
    minus: { crowd: alone, measure: accuracy }
    holds: { below: 0.05 }
    fails: { above: 0 }
  P6:
    says: Hearing the crowd is no more accurate than a second try.
    of: { crowd: A, measure: accuracy }
    minus: { crowd: afresh, measure: accuracy }
    holds: { below: 0.05 }
    fails: { above: 0 }
