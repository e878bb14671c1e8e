# The sync tests start a real S3 server on loopback.
from_conda weed seaweedfs
