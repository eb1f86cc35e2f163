#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/fitness.hpp"
#include "experiments/plan.hpp"
#include "hdf5/records.hpp"

namespace epitome::experiments {

using Fields = std::vector<hdf5::Field>;

/// The columns that say which setting a row belongs to: the method's name, each key that the config
/// gives, and the sizes of instances from files. A cell without a value is -1, NaN or empty.
class KeyColumns {
public:
    KeyColumns(Plan const& plan, Fitness const& fitness);

    /// `before`, the keys, and `after`.
    [[nodiscard]] Fields around_keys(Fields before, Fields const& after) const;

    void put_method(std::string& row, std::size_t method) const { row += method_names_[method]; }
    /// Quickest for one instance setting after another.
    void put_keys(std::string& row, std::size_t instance, std::size_t method);
    void put_sizes(std::string& row, std::size_t instance) const;

    hdf5::Field method_field;
    Fields instance_fields;
    Fields method_fields;
    Fields size_fields;

private:
    Plan const& plan_;
    Fitness const& fitness_;
    std::vector<std::size_t> instance_keys_;  ///< The key of each of `instance_fields`.
    std::vector<std::string> method_names_;
    std::vector<std::string> method_cells_;
    std::size_t instance_ = 0;
    std::string instance_cells_;
};

/// Padded with zeros.
void put_cell(std::string& row, std::string_view text, std::size_t bytes);

}  // namespace epitome::experiments
