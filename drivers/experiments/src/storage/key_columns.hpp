#pragma once

#include <string>
#include <vector>

#include "experiments/fitness.hpp"
#include "experiments/plan.hpp"
#include "hdf5/records.hpp"

namespace epitome::experiments {

/// The columns that say which setting a row belongs to: the method's name, each key that the config
/// gives, and the sizes of instances from files. A cell without a value is -1, NaN or empty.
class KeyColumns {
public:
    KeyColumns(Plan const& plan, Fitness const& fitness);

    [[nodiscard]] hdf5::Field const& method_field() const { return method_field_; }
    [[nodiscard]] std::vector<hdf5::Field> key_fields() const;
    [[nodiscard]] std::vector<hdf5::Field> const& size_fields() const { return size_fields_; }

    /// With commas.
    [[nodiscard]] std::string instance_keys() const;
    [[nodiscard]] std::string method_keys() const;
    [[nodiscard]] std::string size_columns() const;

    void put_method(std::string& row, std::size_t method) const { row += method_names_[method]; }

    /// Quickest for one instance setting after another.
    void put_keys(std::string& row, std::size_t instance, std::size_t method);
    void put_sizes(std::string& row, std::size_t instance) const;

private:
    Plan const& plan_;
    Fitness const& fitness_;
    hdf5::Field method_field_;
    std::vector<hdf5::Field> instance_fields_;
    std::vector<hdf5::Field> method_fields_;
    std::vector<hdf5::Field> size_fields_;
    std::vector<std::size_t> instance_keys_;  ///< The key of each of `instance_fields_`.
    std::vector<std::string> method_names_;
    std::vector<std::string> method_cells_;
    std::size_t instance_ = 0;
    std::string instance_cells_;
};

/// Padded with zeros.
void put_cell(std::string& row, std::string_view text, std::size_t bytes);

}  // namespace epitome::experiments
