slug: bigger-is-not-faster
title: Is a larger rate always faster?
topics: [concepts, learning-rate]
difficulty: easy
prompt: Gradient descent converges on a quadratic loss of one weight. The learning rate is then raised, again and again.
parts:
  - name: effect
    ask: choice
    draw: 4
    prompt: Which of these is true?
    options:
      - id: peak
        text: Past a best rate it gets slower, and in the end it diverges.
        correct: true
        why: Past the best rate each step overshoots, and past twice that rate it overshoots by more than it gained.
      - {id: faster, text: It always needs fewer updates., correct: false, why: A step can be too long as well as too short.}
      - {id: other, text: It converges to a different minimum., correct: false, why: A quadratic bowl has only one.}
      - {id: same, text: It needs the same number of updates., correct: false, why: The rate sets how much the error shrinks in each.}
      - id: overshoot
        text: At some rates it overshoots the minimum, and still converges.
        correct: true
        why: Between the best rate and twice that, each step lands nearer, on the other side.
      - id: single
        text: At one rate it reaches the minimum in a single update.
        correct: true
        why: That rate is one over the curvature.
      - id: cycle
        text: At one rate it jumps between two points for ever.
        correct: true
        why: At twice the best rate, each step lands just as far away on the other side.
      - id: first
        text: It diverges as soon as a step overshoots the minimum.
        correct: false
        why: A step can overshoot and still land nearer than it began.
      - id: falls
        text: The loss falls at every update, whatever the rate.
        correct: false
        why: A long enough step lands higher on the other side.
      - id: start
        text: The rate at which it begins to diverge depends on the start.
        correct: false
        why: On a quadratic, that rate depends only on the curvature.
