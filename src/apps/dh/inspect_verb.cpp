#include "apps/dh/verbs.h"

void dh::apps::add_inspect_verb(Tool& /*tool*/) {}
