#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "experiments/observer.hpp"
#include "storage/key_columns.hpp"
#include "storage/moments.hpp"

namespace epitome::experiments {

/// Writes /summary from trials that come in task order, holding one instance setting at a time.
class Summary {
public:
    Summary(Plan const& plan, KeyColumns& columns, hdf5::RecordWriter& file);

    /// `values` is the task's row.
    void add(Coordinates const& at, std::span<double const> values);

    [[nodiscard]] Overview finish();

private:
    /// One for each figure, then for the seconds and the peak memory.
    using Group = std::vector<Moments>;

    /// Every trial has its seconds.
    static std::uint64_t trials_in(Group const& group) { return group[group.size() - 2].count(); }

    void write_instance_setting();
    void add_line(std::string label, Group const& group);

    Plan const& plan_;
    hdf5::RecordWriter& file_;
    KeyColumns& columns_;
    Overview overview_;
    hdf5::RecordWriter::TableId table_;
    bool lists_settings_;
    std::size_t instance_ = 0;
    std::vector<Group> of_instance_setting_;  ///< By method setting, as is the next.
    std::vector<Group> of_all_instances_;
};

}  // namespace epitome::experiments
