# Skill or seat? The working study's questions, minds and prompts, with the same answers heard in other orders.
title: The order study, of the same answers in other orders
task: to work out a + b * c + d - e * f step by step, with each number from 2 to 20
caveats:
  - The strong mind is SmolLM3-3B.
  - The prompts were settled on about 80 throwaway replies.
  - A language model wrote the predictions, having seen the reused replies' results on these same questions.
  - The frozen plan's commit has a committer's date after the first 47 new replies.
  - New replies were served days later, on other settings, mostly through faster routines that are not part of llama.cpp or this project. On one trial prompt, these moved log-probabilities by up to 0.04.
reuse: ../working
questions: { file: questions.csv }
answerWith: number
peersSee: reply
rounds: 1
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

crowds:
  A:
    minds:
      - &granite
        provider: llamacpp
        model: granite-4.0-350m
        count: 3
        temperature: 0.8
        body: { top_k: 40, top_p: 0.95, min_p: 0.05 }
        price: 0
  afresh: { startFrom: A, hears: nothing }
  first: { startFrom: A, order: rightFirst }
  last: { startFrom: A, order: rightLast }
  shuffled: { startFrom: A, order: shuffled }
  B:
    minds:
      - { <<: *granite, count: 1 }
      - { <<: *granite, count: 1, provider: larger, model: OLMo-2-0425-1B-Instruct, temperature: 1 }
      - { <<: *granite, count: 1, provider: larger, model: SmolLM3-3B, temperature: 0.6 }
  B-reversed: { startFrom: B, order: reversed }
  B-afresh: { startFrom: B, hears: nothing }

# A language model wrote these, before any call of first, last, shuffled, B-reversed or B-afresh. It had seen the other
# three recordings' results, and so those of A, afresh and B, and the pattern by seat in the working study.
predictions:
  O1:
    says: Copies are right more often when they hear the right answers last than when they hear them first.
    of: { crowd: last, measure: accuracy }
    minus: { crowd: first, measure: accuracy }
    holds: { above: 0 }
  O2:
    says: The mixed crowd is right less often when its strong mind is heard first than when it is heard last.
    of: { crowd: B-reversed, measure: accuracy }
    minus: { crowd: B, measure: accuracy }
    holds: { below: 0 }
  O3:
    says: With its strong mind heard first, the mixed crowd's gain from talk is gone.
    of: { crowd: B-reversed, measure: accuracy }
    minus: { crowd: B-reversed, measure: accuracy, round: 0 }
    holds: { below: 0.05 }
    fails: { above: 0 }
  O4:
    says: With its strong mind heard last, the mixed crowd's talk beats a second try.
    of: { crowd: B, measure: accuracy }
    minus: { crowd: B-afresh, measure: accuracy }
    holds: { above: 0 }
  O5:
    says: Among copies, talk in a fair order is no more accurate than a second try.
    of: { crowd: shuffled, measure: accuracy }
    minus: { crowd: afresh, measure: accuracy }
    holds: { below: 0.05 }
    fails: { above: 0 }
  O6:
    says: Among copies, talk in a fair order makes more agreement than a second try.
    of: { crowd: shuffled, measure: unanimity }
    minus: { crowd: afresh, measure: unanimity }
    holds: { above: 0 }

# A second name for the same server, so that a slow call to a larger model doesn't hold up granite's.
providers:
  larger: { like: llamacpp }
