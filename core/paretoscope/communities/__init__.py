"""What the communities of a partition are like, and how they relate to those of other partitions."""

from paretoscope.communities.profile import community_table

__all__ = ["community_table"]
