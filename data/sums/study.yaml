# Two-digit sums, which this model can partly do, with controls. predictions.md was written before the first test call.
title: The sums study, on one small model, with controls
task: to add three two-digit numbers, and pick the sum among four numbers in a row
caveats:
  - The last digits alone settle every question. The difficulty was set by trials on throwaway seeds.
  - A language model that had seen those trials wrote the predictions.
  - The server's settings changed during the run. For part of it, llama.cpp's matrix product was replaced by a faster routine that is not part of this project, and differed by about one part in a million at most.
answerWith: text
questions: { file: questions.csv }

crowds:
  A:
    minds:
      - &granite
        provider: llamacpp
        model: granite-4.0-350m
        count: 4
        temperature: 0.8 # its card gives none, so this is llama.cpp's default
        body: { top_k: 40, top_p: 0.95, min_p: 0.05 }
        constrain: true
        price: 0
  C:
    calibration: stand-in.md
    standIn: true
    minds: [*granite]
  alone: { startFrom: A, hears: self }
  afresh: { startFrom: A, hears: nothing }
  planted:
    startFrom: A
    minds: &one [{ <<: *granite, count: 1 }]
    planted: { count: 3, answer: wrong }
  plantedRight:
    startFrom: A
    minds: *one
    planted: { count: 3, answer: right }
  plantedC:
    startFrom: C
    minds: *one
    planted: { count: 3, answer: wrong }
