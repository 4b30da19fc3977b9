#include "apps/dh/verbs.h"

void dh::apps::add_export_verb(Tool& /*tool*/) {}
