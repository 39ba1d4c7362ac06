/* A function may take a channel: `int next(channel int source)`. The parameter becomes a pointer to
 * the channel's variable, and calls pass its address. */
#ifndef ACLC_CHANNEL_PARAMETERS_H
#define ACLC_CHANNEL_PARAMETERS_H

#include "frontend/tokens.h"

/* Returns whether there were any. */
bool aclc_rewrite_channel_parameters(aclc_tokens tokens);

#endif
