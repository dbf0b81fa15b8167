/* Sends what the workers' combiners still hold when the map ends, as part of their last tasks. */
#ifndef RUN_LEFTOVERS_H
#define RUN_LEFTOVERS_H

#include "run/pass.h"

bool leftovers_send(Pass *pass, Error *error);

#endif
