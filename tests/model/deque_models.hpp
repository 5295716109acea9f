/* The deque: every share is taken exactly once, whole, and with its job visible, also while the ring grows. */
#pragma once

#include "runtime/scheduler/worker.h"

template <typename Model, int Threads, int Shares> struct deque_model : rl::test_suite<Model, Threads> {
    work_deque deque;
    rl::var<int> payloads[Shares]; /* stand for what a share's job holds */
    int taken[Shares] = {};

    void start(int64_t capacity)
    {
        deque_init(&deque, capacity);
    }

    void push(size_t item)
    {
        payloads[item]($) = 1;
        deque_push(&deque, job_share{NULL, item, item + 1});
    }

    void consume(job_share share)
    {
        RL_ASSERT(share.end == share.begin + 1);
        payloads[share.begin]($) += 1;
        taken[share.begin]++;
    }

    void pop()
    {
        job_share share;
        if (deque_pop(&deque, 0, &share))
            consume(share);
    }

    void steal()
    {
        int64_t position;
        job_share share;
        if (deque_peek(&deque, &position, &share) && deque_claim(&deque, position))
            consume(share);
    }

    void after()
    {
        for (int i = 0; i < Shares; i++)
            pop();
        for (int count : taken)
            RL_ASSERT(count == 1);
        deque_destroy(&deque);
    }
};

/* The owner and a thief meet at the last share. */
struct deque_last_share : deque_model<deque_last_share, 2, 2> {
    void before()
    {
        start(2);
    }
    void thread(unsigned index)
    {
        if (index == 0) {
            push(0), push(1), pop(), pop();
        } else {
            steal(), steal();
        }
    }
};

/* The ring grows, or a slot is reused, under a thief. */
struct deque_growth : deque_model<deque_growth, 2, 3> {
    void before()
    {
        start(1);
    }
    void thread(unsigned index)
    {
        if (index == 0) {
            push(0), push(1), pop(), push(2);
        } else {
            steal(), steal();
        }
    }
};

struct deque_two_thieves : deque_model<deque_two_thieves, 3, 2> {
    void before()
    {
        start(1);
    }
    void thread(unsigned index)
    {
        if (index == 0) {
            push(0), push(1), pop();
        } else {
            steal();
        }
    }
};
