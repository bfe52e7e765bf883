slug: recover-the-rate
title: Which learning rate was used?
topics: [update-rule, learning-rate]
difficulty: medium
parameters:
  a: {from: 2, to: 5}
  c: {from: 1, to: 6}
  gap: [-4, -3, -2, 2, 3, 4]
  rate: [0.02, 0.03, 0.04, 0.05, 0.06, 0.08]
  w0: c + gap
  w1: w0 - rate*2*a*gap
loss: a*(w - c)^2
weights: {w: w0}
prompt: One update of gradient descent moved the weight from ${{ w0 }}$ to ${{ w1 }}$.
parts:
  - {name: g, ask: slope}
  - name: used
    ask: number
    prompt: Find the learning rate.
    answer: (w0 - w1)/g.w
    decimals: 3
    label: '$\eta$'
    why: 'The rule $w_1 = w_0 - \eta g$ gives $\eta = (w_0 - w_1)/g$.'
