slug: write-the-update-rule
title: The update as a formula
topics: [update-rule, algebra]
difficulty: medium
parameters:
  a: {from: 2, to: 9}
  c: {from: 1, to: 12}
  eta: [0.01, 0.02, 0.04, 0.05]
require: ["2*a*eta != 1"]
loss: a*(w - c)^2
weights: [w]
prompt: Gradient descent on this loss, with learning rate ${{ eta }}$, turns each $w$ into a new one.
parts:
  - name: rule
    ask: formula
    prompt: Write the new weight in the form $Aw + B$.
    answer: w - eta*diff(L, w)
    form: expanded
    label: '$w_{t+1}$'
    why: 'The new weight is $w$ minus the rate times the gradient.'
