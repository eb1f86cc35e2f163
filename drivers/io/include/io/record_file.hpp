/// The record of a design as a JSON file. docs/reference/effect.md has the format.
#pragma once

#include <string>

#include "epitome/jobs/design_record.hpp"
#include "io/files.hpp"

namespace epitome::io {

[[nodiscard]] std::string record_text(DesignRecord const& record);

/// Throws InputError unless the file is a whole record.
[[nodiscard]] DesignRecord read_record(Path const& path);

}  // namespace epitome::io
