/* server.h: a model server (protocol.h). Its pipes exist and are open from creation until it is
 * freed, and no client can make it block or stop. */
#pragma once

#include "core/policy.h"

typedef struct server server;

/* Makes the folder and the pipes where they are missing. Refuses a folder that is being served. */
server *server_new(const char *folder, GError **error);

/* Removes the pipes. */
void server_free(server *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(server, server_free)

/* Answers with the policy's modifiers until the descriptor `stop` is readable or hung up. */
bool server_run(server *s, policy *p, int stop, GError **error);
