#include "workloads.hpp"

#include <array>

#include "epitome/core/detail/names.hpp"
#include "median_workload.hpp"
#include "split_workload.hpp"
#include "synthetic_workload.hpp"

namespace epitome::experiments {
namespace {

struct Entry {
    std::string_view name;
    std::unique_ptr<Workload> (*make)();
};

constexpr std::array workloads = {
    Entry{"median", make_median_workload},
    Entry{"split", make_split_workload},
    Entry{"synthetic", make_synthetic_workload},
};

}  // namespace

std::vector<std::string> workload_names() {
    return detail::names_of(workloads);
}

std::unique_ptr<Workload> make_workload(std::string_view name) {
    return detail::find_by_name(workloads, "workload", name).make();
}

}  // namespace epitome::experiments
