/* Makes a worker's programs: from the generator, the corpus and the mutator, with little of what stops the subject. */
#ifndef SF_CAMPAIGN_SUPPLY_H
#define SF_CAMPAIGN_SUPPLY_H

#include "fuzzers/campaign/acceptance.h"
#include "fuzzers/campaign/campaign.h"

struct sf_supply {
    const struct sf_campaign *campaign;
    const struct sf_subject *subject;
    const struct sf_generator *generator;
    struct sf_acceptance acceptance;
    sf_u32_vec ingredients; /* of the last program, in its arena */
    bool is_reporter;       /* the one worker that shows what it has learnt */
};

struct sf_supply sf_supply_for(struct sf_arena *arena, const struct sf_campaign *campaign,
                               const struct sf_subject *subject);

/* Sets the trial's program, if it is easy to one that has the form. 0 is none. */
void sf_supply_make(struct sf_supply *supply, struct sf_arena *scratch, struct sf_choices *choices,
                    struct sf_trial *trial, uint32_t wanted_form);

/* Takes note of what became of the last program. */
void sf_supply_learn(struct sf_supply *supply, struct sf_arena *scratch, const struct sf_outcome *outcome);

#endif
