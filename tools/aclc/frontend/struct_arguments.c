#include "frontend/struct_arguments.h"

#include "canonical.h"
#include "frontend/attributes.h"
#include "map.h"

#include <string.h>

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

/* After each error come the source line and a caret under the argument's name. */
static aclc_map refused_names(const char *log)
{
    aclc_map names = {0};
    while ((log = strstr(log, ACLC_STRUCT_ARGUMENT_ERROR))) {
        const char *line = next_line(log);
        log = next_line(line);
        size_t column = strcspn(log, "^\n");
        if (column < (size_t)(log - line)) {
            aclc_tokens rest =
                aclc_tokenise(aclc_copy_text(line + column, (size_t)(log - line) - column));
            aclc_map_put_text(&names, rest.items[0].text, (void *)line);
        }
    }
    return names;
}

static bool is_any(const aclc_token *token, const char *characters)
{
    return token->kind == ACLC_TOKEN_OTHER && strchr(characters, *token->text);
}

/* The brace that opens the body of the function that `name` is a parameter of, or NULL. */
static aclc_token *body_after(aclc_token *name)
{
    aclc_token *token = name;
    while (!is_any(token, "{;"))
        token++;
    return *token->text == '{' ? token : NULL;
}

static bool is_in_kernel(aclc_tokens tokens, const aclc_token *token)
{
    for (; token >= tokens.items && !is_any(token, "};"); token--)
        if (aclc_token_is(token, "kernel") || aclc_token_is(token, "__kernel"))
            return true;
    return false;
}

static void disguise(aclc_token *name, aclc_token *body)
{
    aclc_token *first = name;
    while (first[-1].kind != ACLC_TOKEN_OTHER)
        first--;
    if (first == name || !is_any(first - 1, "(,"))
        return;
    aclc_texts words = {0};
    bool is_const = false;
    for (aclc_token *token = first; token < name; token++) {
        is_const |= aclc_token_is(token, "const");
        if (token->kind == ACLC_TOKEN_WORD && !aclc_token_is(token, "const"))
            ACLC_PUSH(words, token->text);
        if (token->kind == ACLC_TOKEN_WORD)
            token->text = " ";
    }
    const char *type = aclc_join(words, " ");
    const char *own = name->text;
    name->text =
        aclc_format("__attribute__((annotate(\"" ACLC_ANNOTATION_PREFIX ACLC_TYPE_NAME
                    "\", \"%s\"))) struct { char bytes[sizeof(%s)] "
                    "__attribute__((aligned(__alignof(%s)))); } " ACLC_DISGUISE_PREFIX "%s",
                    type, type, type, own);
    body->text = aclc_format("%s %s %s %s = *(__private %s *)&" ACLC_DISGUISE_PREFIX "%s;",
                             body->text, is_const ? "const" : "", type, own, type, own);
}

void aclc_disguise_struct_arguments(aclc_tokens tokens, const char *log)
{
    aclc_map names = refused_names(log);
    for (aclc_token *token = tokens.items; token < tokens.items + tokens.count; token++)
        if (token->braces == 0 && token->parentheses == 1 && is_any(token + 1, ",)") &&
            aclc_map_get_text(&names, token->text) && is_in_kernel(tokens, token) &&
            body_after(token))
            disguise(token, body_after(token));
}
