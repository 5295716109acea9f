/* The intern table and the analysis slots: racing threads agree on one winner and see all that it wrote. */
#pragma once

#include "runtime/pipeline/analysis_slots.h"
#include "support/intern_table.h"

struct interned_key {
    intern_node node;
    rl::var<int> key;
};

/* All keys collide in one bucket and two of them in their whole hash, so each insertion deepens the tree. */
template <int Threads> struct intern_growth : rl::test_suite<intern_growth<Threads>, Threads> {
    _Atomic(intern_node *) bucket;
    intern_table table = {&bucket, 0};
    interned_key *made[Threads][2] = {};
    interned_key *winners[3] = {};

    interned_key *intern(int key, interned_key *&fresh)
    {
        intern_cursor cursor = intern_begin(&table, key == 2 ? 1u << 31 : 0);
        for (;;) {
            while (interned_key *known = (interned_key *)intern_next(&cursor))
                if (known->key($) == key)
                    return known;
            if (!fresh) {
                fresh = new interned_key[1];
                fresh->node.hash = cursor.hash;
                fresh->key($) = key;
            }
            if (intern_try_link(&cursor, &fresh->node))
                return fresh;
        }
    }

    void thread(unsigned index)
    {
        for (int i = 0; i < (Threads == 2 ? 2 : 1); i++) {
            int key = Threads == 2 ? index + i : index / 2;
            interned_key *found = intern(key, made[index][i]);
            RL_ASSERT(!winners[key] || winners[key] == found);
            winners[key] = found;
        }
    }

    void after()
    {
        for (auto &pair : made)
            for (interned_key *key : pair)
                if (key)
                    delete[] key;
    }
};

template <int Threads> struct slot_race : rl::test_suite<slot_race<Threads>, Threads> {
    analysis_list list;
    plait_analysis_info analyses[2] = {};
    analysis_slot slots[Threads][2] = {};
    rl::var<int> results[Threads][2];
    analysis_slot *winners[2] = {};

    void thread(unsigned index)
    {
        for (int i = 0; i < 2; i++) {
            int wanted = (index + i) % 2;
            analysis_slot *slot = slots_find(&list, &analyses[wanted]);
            if (!slot) {
                results[index][i]($) = wanted;
                slots[index][i] = {&analyses[wanted], &results[index][i], NULL};
                slot = slots_publish(&list, &slots[index][i]);
            }
            RL_ASSERT((*(rl::var<int> *)slot->result)($) == wanted);
            RL_ASSERT(!winners[wanted] || winners[wanted] == slot);
            winners[wanted] = slot;
        }
    }
};
