slug: grid-search
title: Why not try every combination?
topics: [two-weights, concepts]
difficulty: easy
parameters:
  count: {from: 100, to: 2000, step: 100}
  speed: {from: 6, to: 18}
prompt: |
  A model has ${{ count }}$ weights. A grid search tries 10 values for each of them, in every combination.
parts:
  - name: tries
    ask: number
    prompt: How many combinations are there? You may write a power, such as `10^6`.
    answer: 10^count
    absolute: 0
    why: 'Each weight multiplies the number of combinations by 10.'
  - name: power
    ask: number
    prompt: A computer tests $10^{ {{ speed }} }$ of them a second, and needs $10^k$ seconds. Find $k$.
    answer: count - speed
    absolute: 0
    label: '$k$'
    why: 'Dividing one power of 10 by another subtracts their exponents.'
