#include "model/api.h"

bool stands_for_api(const Model *model, const Library *member) {
    EACH(Library, library, model->libraries)
        if (member->about->api && library->chosen && same(library->about->api, member->about->api))
            return library == member;
    return false;
}
