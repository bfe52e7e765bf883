slug: what-noise-is-good-for
title: What small batches are good for
topics: [stochastic, concepts, gate]
difficulty: medium
prompt: Mini-batch descent uses a few examples, drawn at random, for each update.
parts:
  - name: facts
    ask: choice
    multiple: true
    prompt: Which of these are true, compared with using the whole data set?
    options:
      - {id: cheap, text: Each update takes less work., correct: true, why: It needs the gradients of only a few examples.}
      - id: escape
        text: The noise can carry the weights out of a shallow local minimum.
        correct: true
        why: A batch's gradient needn't be 0 where the full gradient is.
      - id: monotone
        text: With a small enough rate, the full loss falls at every update.
        correct: false
        why: A batch's gradient can point uphill on the full loss, however short the step.
      - id: biased
        text: On average, a batch's gradient points a different way from the full gradient.
        correct: false
        why: Averaged over all random batches, it equals the full gradient.
