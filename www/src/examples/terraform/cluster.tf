resource "aws_eks_cluster" "main" {
  name = "shop"

  vpc_config {
    subnet_ids = aws_subnet.private[*].id
  }

  kubernetes_network_config {
    service_ipv4_cidr = "172.20.0.0/16"
  }
}
