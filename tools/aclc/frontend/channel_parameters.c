#include "frontend/channel_parameters.h"

#include "map.h"

#include <string.h>

/* The tokens that start and end one argument or parameter. */
typedef struct span {
    aclc_token *first;
    aclc_token *end; /* a comma, or the closing parenthesis */
} span;

typedef struct spans {
    span *items;
    size_t count;
} spans;

static spans split_list(aclc_token *open)
{
    spans list = {0};
    aclc_token *first = aclc_token_after(open);
    for (aclc_token *token = first; *token->text; token = aclc_token_after(token)) {
        bool closes = token->parentheses <= open->parentheses;
        if (!closes && !(aclc_token_is(token, ",") && token->braces == open->braces &&
                         token->parentheses == open->parentheses + 1))
            continue;
        ACLC_PUSH(list, ((span){first, token}));
        if (closes)
            break;
        first = aclc_token_after(token);
    }
    return list;
}

/* NULL for a parameter that has none, as a prototype's may. */
static aclc_token *name_of(span parameter)
{
    static const char *const types[] = {"char", "short", "int", "long"};
    aclc_token *name = parameter.end - 1;
    bool is_type = name - 1 == parameter.first || aclc_token_is(name - 1, "struct") ||
                   ACLC_IS_AMONG(name->text, types);
    return name->kind == ACLC_TOKEN_WORD && !is_type ? name : NULL;
}

/* A channel can only be used as a whole argument. */
static void dereference_uses(aclc_token *close, const char *name)
{
    aclc_token *token = aclc_token_after(close);
    if (!aclc_token_is(token, "{"))
        return;
    aclc_token *previous = token;
    for (token = aclc_token_after(token); token->braces > 0 && *token->text;
         previous = token, token = aclc_token_after(token))
        if (aclc_token_is(token, name) && strchr("(,", *previous->text) &&
            strchr(",)", *aclc_token_after(token)->text))
            token->text = aclc_format("*%s", name);
}

/* For each parameter, whether it is a channel. NULL if none is. */
static bool *rewrite_parameters(spans parameters)
{
    bool *channels = NULL;
    for (size_t i = 0; i < parameters.count; i++) {
        span parameter = parameters.items[i];
        if (!aclc_token_is(parameter.first, "channel") ||
            aclc_token_after(parameter.first)->kind != ACLC_TOKEN_WORD)
            continue;
        channels = channels ? channels : aclc_allocate(parameters.count, sizeof *channels);
        channels[i] = true;
        aclc_token *name = name_of(parameter);
        parameter.first->text = "__global";
        if (name)
            dereference_uses(parameters.items[parameters.count - 1].end, name->text);
        aclc_token *starred = name ? name : parameter.end;
        starred->space = aclc_format("%s*", starred->space);
    }
    return channels;
}

typedef struct signature {
    size_t count;
    const bool *channels;
} signature;

/* Only the space around tokens changes, so that calls within the arguments are still found. */
static void pass_addresses(spans arguments, const signature *callee)
{
    for (size_t i = 0; i < arguments.count && i < callee->count; i++) {
        span argument = arguments.items[i];
        if (callee->channels[i]) {
            argument.first->space = aclc_format("%s&(", argument.first->space);
            argument.end->space = aclc_format("%s)", argument.end->space);
        }
    }
}

bool aclc_rewrite_channel_parameters(aclc_tokens tokens)
{
    aclc_map signatures = {0};
    for (aclc_token *name = tokens.items; name < tokens.items + tokens.count; name++) {
        aclc_token *open = aclc_token_after(name);
        if (name->kind != ACLC_TOKEN_WORD || !aclc_token_is(open, "("))
            continue;
        if (name->braces > 0) {
            const signature *callee = aclc_map_get_text(&signatures, name->text);
            if (callee)
                pass_addresses(split_list(open), callee);
        } else if (name->parentheses == 0) {
            spans parameters = split_list(open);
            signature *own = aclc_allocate(1, sizeof *own);
            *own = (signature){parameters.count, rewrite_parameters(parameters)};
            if (own->channels)
                aclc_map_put_text(&signatures, name->text, own);
        }
    }
    return signatures.count > 0;
}
