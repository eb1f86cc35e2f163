#include <sys/resource.h>

#include "experiments/helper_process.hpp"
#include "storage/results_file.hpp"
#include "system/child.hpp"

namespace epitome::experiments {

void refuse_if_unreadable(io::Path const& results, bool with_trials) {
    Descriptor const nowhere("/dev/null", O_WRONLY);
    Child reader(
        {.command = {"epitome", with_trials ? read_trials_role : read_header_role, results},
         .program = own_program,
         .output = nowhere.number()});
    if (!reader.wait({}).is_success()) {
        throw InputError({results.string()}, "it is damaged, so that HDF5 cannot read it");
    }
}

void try_to_read(io::Path const& results, bool with_trials) {
    constexpr rlim_t seconds_for_header = 2;
    constexpr rlim_t slowest_bytes_a_second = 2'000'000;
    std::error_code no_size;
    auto const bytes = with_trials ? std::filesystem::file_size(results, no_size) : 0;
    rlim_t const seconds = seconds_for_header + bytes / slowest_bytes_a_second;
    rlimit const processor_time{seconds, seconds};
    rlimit const no_core_file{};
    setrlimit(RLIMIT_CPU, &processor_time);
    setrlimit(RLIMIT_CORE, &no_core_file);
    try {
        ResultsReader const reader(results);
        static_cast<void>(reader.manifest());
        static_cast<void>(reader.progress());
        if (with_trials) {
            reader.read([](Results const& /*results*/, double /*seconds*/) {});
        }
    } catch (InputError const&) {
        return;  // The parent will meet the same error, and report it.
    }
}

}  // namespace epitome::experiments
