slug: bigger-is-not-faster
title: Is a larger rate always faster?
topics: [concepts, learning-rate, gate]
difficulty: easy
prompt: Gradient descent converges on a quadratic loss. The learning rate is then raised, again and again.
parts:
  - name: effect
    ask: choice
    prompt: What happens?
    options:
      - id: peak
        text: Past a best rate it gets slower, and in the end it diverges.
        correct: true
        why: Past the best rate each step overshoots, and past twice that rate it overshoots by more than it gained.
      - {id: faster, text: It always needs fewer updates., correct: false, why: A step can be too long as well as too short.}
      - {id: other, text: It converges to a different minimum., correct: false, why: A quadratic bowl has only one.}
      - {id: same, text: It needs the same number of updates., correct: false, why: The rate sets how much the error shrinks in each.}
