// The one version: the Makefile reads it from here for the package, the manual and the pkg-config file.
#ifndef SHIPCAP_VERSION_H
#define SHIPCAP_VERSION_H

#define SHIPCAP_VERSION "0.1.0"

#endif
