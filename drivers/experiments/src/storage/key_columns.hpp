#pragma once

#include <string>
#include <vector>

#include "experiments/plan.hpp"
#include "hdf5/records.hpp"

namespace epitome::experiments {

/// The columns that say which setting a row belongs to: the method's name, then each key that the
/// config gives. Where a key has no value, its cell is -1, NaN or empty.
class KeyColumns {
public:
    explicit KeyColumns(Plan const& plan);

    [[nodiscard]] hdf5::Field const& method_field() const { return method_field_; }
    [[nodiscard]] std::vector<hdf5::Field> key_fields() const;

    /// With commas.
    [[nodiscard]] std::string instance_keys() const;
    [[nodiscard]] std::string method_keys() const;

    void put_method(std::string& row, std::size_t method) const { row += method_names_[method]; }

    /// Quickest for one instance setting after another.
    void put_keys(std::string& row, std::size_t instance, std::size_t method);

private:
    Plan const& plan_;
    hdf5::Field method_field_;
    std::vector<hdf5::Field> instance_fields_;
    std::vector<hdf5::Field> method_fields_;
    std::vector<std::string> method_names_;
    std::vector<std::string> method_cells_;
    std::size_t instance_ = 0;
    std::string instance_cells_;
};

/// Padded with zeros.
void put_cell(std::string& row, std::string_view text, std::size_t bytes);

}  // namespace epitome::experiments
