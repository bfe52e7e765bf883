slug: read-a-loss-log
title: Diagnosing a run from its losses
topics: [concepts, convergence, debugging]
difficulty: medium
parameters:
  start: {from: 20, to: 90}
  r: [0.99, 0.995, 0.3, 0.4, 2, 3]
prompt: |
  The least possible loss on a problem is 0. A run of gradient descent logs these losses, to 2 decimal places:
  ${{ start }}$, ${{ floor(100*start*r + 0.5)/100 }}$, ${{ floor(100*start*r^2 + 0.5)/100 }}$,
  ${{ floor(100*start*r^3 + 0.5)/100 }}$. The gradient is computed correctly.
  If the loss is falling, the weight is not overshooting.
parts:
  - name: advice
    ask: choice
    prompt: What should be done with the learning rate?
    options:
      - {id: raise, text: Raise it, correct: r > 0.9 and r < 1, why: "This suits a loss that falls steadily but very slowly."}
      - {id: keep, text: Keep it, correct: r < 0.9, why: This suits a loss that already falls quickly.}
      - {id: lower, text: Lower it, correct: r > 1, why: "This suits a loss that grows, since each step overshoots."}
