/// The parts of Boost.MPI that this layer uses.
#pragma once

// The build defines it too, with another text, and Clang objects to Boost's second definition.
#undef OMPI_SKIP_MPICXX

#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/collectives/gather.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

namespace epitome::parallel {

namespace mpi = boost::mpi;

}  // namespace epitome::parallel
