slug: what-noise-is-good-for
title: What small batches are good for
topics: [stochastic, concepts]
difficulty: medium
prompt: Mini-batch descent uses a few examples, drawn at random, for each update.
parts:
  - name: facts
    ask: choice
    multiple: true
    draw: 4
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
      - id: more
        text: One pass through the data makes more updates.
        correct: true
        why: There is an update for each batch, in place of one for the whole pass.
      - id: jitter
        text: At a constant rate, the weights can keep moving about near the minimum.
        correct: true
        why: The batches disagree about where the minimum is, so their gradients don't all vanish there.
      - id: memory
        text: Fewer examples have to be held in memory at once.
        correct: true
        why: An update needs only its own batch.
      - id: repeat
        text: Two runs from the same start always follow the same path.
        correct: false
        why: They draw different batches, and so take different steps.
      - id: global
        text: It is sure to find the global minimum.
        correct: false
        why: Noise may shake the weights out of a valley, but nothing guarantees the deepest one.
      - id: quieter
        text: The smaller the batch, the less its gradient varies.
        correct: false
        why: A mean of fewer examples varies more.
