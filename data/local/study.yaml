# The registered protocol on three small open-weight models. README.md in this folder says how they were served.
title: The counting study, on three small models
task: to count one letter in a passage, or the multiples of 7 in a list, and pick the count among four options
caveats:
  - The server's settings changed during the run. For part of it, llama.cpp's matrix product was replaced by a faster routine that is not part of this project, and differed by about one part in a million at most.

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
  B:
    minds:
      - { <<: *granite, count: 1 }
      - &smol
        provider: llamacpp
        model: SmolLM2-360M-Instruct
        temperature: 0.2 # with top_p, from its card's example
        body: { top_k: 40, top_p: 0.9, min_p: 0.05 }
        constrain: true
        price: 0
      - { <<: *smol, model: SmolLM2-1.7B-Instruct }
  C:
    calibration: stand-in.md
    standIn: true
    calibrationIsPublic: true
    minds: [*granite]
