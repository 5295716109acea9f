/* Offering, stealing, parking, waking and joining: the scheduler's own jobs.c, on a model of the doorbell.
 * A lost wake-up shows as a deadlock. */
#pragma once

#include "runtime/scheduler/jobs.c"

/* As ck_ec orders it: ringing releases and reading acquires. As on a futex, comparing the latest count and going to sleep are one step. */
uint32_t doorbell_count(const doorbell *bell)
{
    return bell->rings.count.load(rl::mo_acquire, $);
}

void doorbell_wait(doorbell *bell, uint32_t count)
{
    if (bell->rings.count.fetch_add(0, rl::mo_acquire, $) == count)
        bell->rings.count.wait(rl::ctx(), false, false, $);
}

void doorbell_ring(doorbell *bell)
{
    bell->rings.count.fetch_add(1, rl::mo_release, $);
    bell->rings.count.wake(rl::ctx(), 1, $);
}

/* In a perturbed pool, this choice has a worker go to sleep after one look around. */
uint32_t worker_random_below(worker *, uint32_t)
{
    return 0;
}

/* None of these takes part in the protocol. */
uint64_t clock_now(void)
{
    return 0;
}
void pool_consider_growing(scheduler *, uint64_t) {}
void perturb_after_offer(worker *) {}
void worker_stress_point(worker *) {}
void recording_steal(worker *, recorded_fork *) {}
void recording_wake(worker *) {}
void recording_join(worker *) {}
recorded_fork *recording_fork(worker *, const task_graph *)
{
    return NULL;
}

template <typename Model, int Threads> struct pool_model : rl::test_suite<Model, Threads> {
    scheduler pool = {};
    worker workers[Threads] = {};
    worker *list[Threads];
    job record = {};
    rl::var<int> items[Threads];

    pool_model()
    {
        for (int i = 0; i < Threads; i++) {
            deque_init(&workers[i].deque, 2);
            workers[i].pool = &pool;
            list[i] = &workers[i];
        }
        pool.workers = list;
        pool.perturbed = true;
        atomic_store(&pool.worker_count, Threads);
        record.owner = &workers[0];
    }

    ~pool_model()
    {
        for (worker &each : workers)
            deque_destroy(&each.deque);
    }
};

/* A helper that is going to sleep gets the share that is offered meanwhile. With three threads, the other
 * helper waits at an unrelated join, and must not take the wake-up that it cannot use. */
template <int Threads> struct offer_wakes : pool_model<offer_wakes<Threads>, Threads> {
    job unrelated = {};

    void before()
    {
        atomic_store(&unrelated.remaining, 1);
    }

    void thread(unsigned index)
    {
        worker *self = &this->workers[index];
        if (index == 0) {
            this->items[0]($) = 1;
            job_offer(self, job_share{&this->record, 0, 1});
        } else if (index == Threads - 1) {
            RL_ASSERT(find_work(self, NULL).victim && this->items[0]($) == 1);
            if (Threads == 3)
                doorbell_ring(&this->workers[1].bell);
        } else {
            announce_sleep(self, &unrelated);
            doorbell_wait(&self->bell, 0);
        }
    }
};

/* An owner that sleeps at its join is woken by the last thief, and sees what every thief did. */
template <int Threads> struct join_wakes : pool_model<join_wakes<Threads>, Threads> {
    void before()
    {
        /* The thieves have their shares already, so there is no deque to look at. */
        atomic_store(&this->pool.worker_count, 0);
        atomic_store(&this->record.remaining, Threads);
        this->record.run = run_share;
        this->record.plan = this;
    }

    static size_t run_share(worker *, job_share share)
    {
        ((join_wakes *)share.whole->plan)->items[share.begin]($) = 1;
        return 1;
    }

    void thread(unsigned index)
    {
        worker *self = &this->workers[index];
        if (index) {
            run_stolen(self, &this->workers[0], job_share{&this->record, index, index + 1});
            return;
        }
        join(self, &this->record, 1);
        for (int i = 1; i < Threads; i++)
            RL_ASSERT(this->items[i]($) == 1);
    }
};

/* A link that is overwritten while another thread follows it leads to a record that is ready to be read. */
template <typename Model> struct relinking_model : pool_model<Model, 2> {
    job ancestor = {};
    job *fresh = NULL;

    void after()
    {
        delete fresh;
    }
};

struct awaited_is_relinked : relinking_model<awaited_is_relinked> {
    void thread(unsigned index)
    {
        if (index) {
            wake_helper(&pool, &record);
            return;
        }
        announce_sleep(&workers[0], &ancestor);
        announce_sleep(&workers[0], fresh = new job());
    }
};

struct parent_is_relinked : relinking_model<parent_is_relinked> {
    void before()
    {
        atomic_store(&record.depth, 2);
        workers[0].spare_jobs = &record;
    }

    void thread(unsigned index)
    {
        if (index) {
            RL_ASSERT(!descends_from(&record, &ancestor));
            return;
        }
        workers[0].current = fresh = new job();
        atomic_store(&fresh->depth, 1);
        job_request request = {[](worker *, job_share) { return size_t(0); }};
        job_run(&workers[0], &request);
    }
};

struct slot_is_relinked : relinking_model<slot_is_relinked> {
    void thread(unsigned index)
    {
        if (index) {
            unsigned looks = 0;
            RL_ASSERT(!look_around(&workers[1], &ancestor, &looks).victim);
            return;
        }
        work_deque *deque = &workers[0].deque;
        for (job_share share = {&record, 0, 1}; deque_mark(deque) < 2; deque_pop(deque, 0, &share))
            deque_push(deque, share);
        deque_push(deque, job_share{fresh = new job(), 0, 1});
    }
};

/* Stopping, as scheduler_destroy does it. */
struct stop_wakes : pool_model<stop_wakes, 2> {
    void thread(unsigned index)
    {
        if (index) {
            worker_serve(&workers[1]);
        } else {
            atomic_store(&pool.stopping, true);
            doorbell_ring(&workers[1].bell);
        }
    }
};
