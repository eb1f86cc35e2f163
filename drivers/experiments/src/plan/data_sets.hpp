#pragma once

#include <map>
#include <string>
#include <string_view>

#include "experiments/observer.hpp"
#include "experiments/plan.hpp"

namespace epitome::experiments {

/// The contents of a plan's data files, by the identity of their keys of scope data.
using DataSets = std::map<std::string, DataSet>;

/// Empty unless the setting names a file.
[[nodiscard]] std::string data_identity(Sweep const& instances, Settings const& instance);

/// Reads the files of one instance setting, unless they have been read. Throws InputError.
void load_data(Plan const& plan, Settings const& instance, DataSets& data, Messenger const& warn);

/// Empty for generated instances.
[[nodiscard]] std::string_view data_of(Plan const& plan, Settings const& instance,
                                       DataSets const& data);

/// The text of each `Fingerprint`, by the name of its data set or code.
using Fingerprints = std::map<std::string, std::string>;

/// Files store them as lines: the text, a space and the name.
[[nodiscard]] std::string fingerprint_lines(DataSets const& data);
[[nodiscard]] Fingerprints parse_fingerprints(std::string const& lines);

}  // namespace epitome::experiments
