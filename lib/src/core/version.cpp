#include "epitome/core/version.hpp"

#include <hwy/targets.h>

namespace epitome {

std::string_view version() {
    return EPITOME_VERSION;
}

std::string_view vector_target() {
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace epitome
