slug: logistic-loss
title: One update of logistic regression
topics: [logistic, chain-rule]
difficulty: hard
parameters:
  x: [-3, -2, -1.5, 1.5, 2, 3]
  y: [0, 1]
  w0: {from: -0.8, to: 0.8, step: 0.2}
  eta: [0.2, 0.3, 0.5]
define: {p: sigmoid(w*x)}
loss: -y*ln(p) - (1 - y)*ln(1 - p)
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: |
  A classifier gives the probability $p$ that the label is 1, where $\sigma(z) = 1/(1 + e^{-z})$.
  It sees $x = {{ x }}$ with label $y = {{ y }}$.
parts:
  - name: chance
    ask: number
    prompt: Find $p$ at the start.
    answer: p
    decimals: 3
    label: '$p$'
  - {name: g, ask: slope, decimals: 3}
  - {name: next, ask: update, decimals: 3}
