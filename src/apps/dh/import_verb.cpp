#include "apps/dh/verbs.h"

void dh::apps::add_import_verb(Tool& /*tool*/) {}
