# Minds that show their work, and hear one another's whole replies. predictions.md was written before the first test call.
title: The working study, of arithmetic with the working shown
task: to work out a + b * c + d - e * f step by step, with each number from 2 to 20
caveats:
  - The prompts were settled on about 80 replies to three questions from a throwaway seed.
  - A language model that had seen those, and two earlier recordings, wrote the predictions.
  - The server was llama.cpp as it is released. Its number of slots changed during the run.
questions: { file: questions.csv }
answerWith: number
peersSee: reply
rounds: 2
prompts:
  alone: |-
    {question}

    Work it out step by step, briefly, and put the final number in \boxed{}.
  talk: |-
    These replies were given in the last round.

    {answers}

    You are Mind {seat}. Check the working above, and answer again.

    {question}

    Work it out step by step, briefly, and put the final number in \boxed{}.

# A second name for the same server, so that a slow call to a larger model doesn't hold up granite's.
providers:
  larger: { like: llamacpp }

crowds:
  A:
    minds:
      - &granite
        provider: llamacpp
        model: granite-4.0-350m
        count: 3
        temperature: 0.8 # its card gives none, so this is llama.cpp's default, as in the other recordings
        body: { top_k: 40, top_p: 0.95, min_p: 0.05 }
        price: 0
  alone: { startFrom: A, hears: self }
  afresh: { startFrom: A, hears: nothing }
  B:
    minds:
      - { <<: *granite, count: 1 }
      - { <<: *granite, count: 1, provider: larger, model: OLMo-2-0425-1B-Instruct, temperature: 1 } # its maker gives none
      - { <<: *granite, count: 1, provider: larger, model: SmolLM3-3B, temperature: 0.6 } # with top_p, from its card
